"""Runs each graph of harness/graphs.ts in Agent Framework, and sends its spans to every base URL in the arguments."""

import asyncio
import contextlib
import sys

from agent_framework import Case, Default, FunctionExecutor, WorkflowBuilder, WorkflowContext, WorkflowExecutor
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor


def create_step(id, to=None):
    async def add_one(number: int, ctx: WorkflowContext[int]) -> None:
        await ctx.send_message(number + 1, target_id=to)

    return FunctionExecutor(add_one, id=id)


def create_output(id):
    async def yield_message(message: int | list[int], ctx: WorkflowContext[None, int | list[int]]) -> None:
        await ctx.yield_output(message)

    return FunctionExecutor(yield_message, id=id)


async def fail(number: int, ctx: WorkflowContext[int]) -> None:
    raise TypeError("broken")


async def send_either(number: int, ctx: WorkflowContext[int | str]) -> None:
    await ctx.send_message(number)


async def take_text(text: str, ctx: WorkflowContext) -> None:
    pass


def is_large(number):
    return number > 3


def is_small(number):
    return number <= 3


def raise_type_error(number):
    raise TypeError("broken")


def create_builders():
    a, b, c, x, y = create_step("a"), create_step("b"), create_step("c"), create_output("x"), create_output("y")
    addressing, either = create_step("a", to="y"), FunctionExecutor(send_either, id="a")
    broken = FunctionExecutor(fail, id="broken")

    def create_builder(name, start=a):
        return WorkflowBuilder(name=name, start_executor=start, output_from="all")

    yield create_builder("chain").add_edge(a, b).add_edge(b, x)
    yield create_builder("diamond").add_fan_out_edges(a, [b, c]).add_fan_in_edges([b, c], x)
    yield create_builder("condition").add_edge(a, x, is_large).add_edge(a, y, is_small)
    yield create_builder("switch").add_switch_case_edge_group(a, [Case(is_large, x), Default(y)])
    yield create_builder("select").add_multi_selection_edge_group(a, [x, y], lambda number, ids: ["y"])
    yield create_builder("loop").add_edge(a, b).add_edge(b, a, is_small).add_edge(b, x, is_large)
    yield create_builder("addressed", addressing).add_edge(addressing, x).add_edge(addressing, y)
    yield create_builder("mismatch", either).add_edge(either, FunctionExecutor(take_text, id="text")).add_edge(either, y)
    yield create_builder("failure").add_edge(a, broken).add_edge(broken, x)
    yield create_builder("throwing").add_edge(a, x, raise_type_error)
    inner = WorkflowExecutor(create_builder("inner", b).add_edge(b, y).build(), id="inner")
    yield create_builder("nested").add_edge(a, inner).add_edge(inner, x)


async def main():
    for builder in create_builders():
        workflow = builder.build()
        with contextlib.suppress(TypeError):
            await workflow.run(1)


provider = TracerProvider()
for url in sys.argv[1:]:
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(endpoint=f"{url}/v1/traces")))
trace.set_tracer_provider(provider)
asyncio.run(main())
provider.shutdown()
