# Only what the checks use, on loopback. Jaeger's built-in configuration opens many fixed ports.
service:
  extensions: [jaeger_storage, jaeger_query]
  pipelines:
    traces: { receivers: [otlp], exporters: [jaeger_storage_exporter] }
  telemetry:
    metrics: { level: none }
extensions:
  jaeger_storage:
    backends:
      in_memory: { memory: { max_traces: 1000 } }
  jaeger_query:
    storage: { traces: in_memory }
    http: { endpoint: '127.0.0.1:${env:QUERY_PORT}' }
    grpc: { endpoint: '127.0.0.1:0' }
receivers:
  otlp:
    protocols:
      grpc: { endpoint: '127.0.0.1:${env:GRPC_PORT}' }
      http: { endpoint: '127.0.0.1:${env:HTTP_PORT}' }
exporters:
  jaeger_storage_exporter: { trace_storage: in_memory }
