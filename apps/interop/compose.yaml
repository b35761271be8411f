# Jaeger, with traces in memory: docker compose -f apps/interop/compose.yaml up
name: spanloom
services:
  jaeger:
    image: cr.jaegertracing.io/jaegertracing/jaeger:2.20.0
    ports:
      - '127.0.0.1:16686:16686' # the page and the query API
      - '127.0.0.1:4317:4317' # OTLP over gRPC
      - '127.0.0.1:4318:4318' # OTLP over HTTP
