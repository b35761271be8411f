"""Parses OTLP request bodies (a JSON array of base64 strings, on stdin) with Weave's parser, and prints the result.

A span that the endpoint would reject raises here.
"""

import base64
import json
import sys
from collections import Counter

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from weave.trace_server.agents.chat_view import build_trace_chat
from weave.trace_server.agents.types import AgentSpanSchema
from weave.trace_server.opentelemetry.genai_extraction import extract_genai_span
from weave.trace_server.opentelemetry.python_spans import Resource, Span

PROJECT = base64.b64encode(b"team/desk").decode()


def parse_spans(bodies):
    for body in bodies:
        for batch in ExportTraceServiceRequest.FromString(base64.b64decode(body)).resource_spans:
            for scope in batch.scope_spans:
                yield from (Span.from_proto(span, Resource.from_proto(batch.resource)) for span in scope.spans)


def convert_to_calls(spans):
    pairs = (span.to_call(PROJECT) for span in spans)
    return [start.model_dump(mode="json") | end.model_dump(mode="json") for start, end in pairs]


def sum_tokens_by_agent(rows):
    """Sums the input tokens of the spans that name each agent, as the query for Weave's list of agents does."""
    totals = Counter()
    for row in rows:
        totals[row.agent_name] += row.input_tokens or 0
    return +totals


def convert_to_turns(spans):
    traces = {}
    for span in spans:
        row = extract_genai_span(span, PROJECT).model_dump()
        traces.setdefault(span.trace_id, []).append(AgentSpanSchema.model_validate(row))
    return [
        build_trace_chat(rows, trace_id).model_dump(mode="json")
        | {"conversations": sorted({row.conversation_id for row in rows}), "tokens_by_agent": sum_tokens_by_agent(rows)}
        for trace_id, rows in traces.items()
    ]


convert = {"calls": convert_to_calls, "agents": convert_to_turns}[sys.argv[1]]
print(json.dumps(convert(sorted(parse_spans(json.load(sys.stdin)), key=lambda span: span.start_time_unix_nano))))
