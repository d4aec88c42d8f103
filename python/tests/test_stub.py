import asyncio
import functools
import inspect
import json
import random
import unittest
from typing import Annotated

from canarygate import stub
from canarygate._current import within
from canarygate._values import to_json


class Recorder:
    """Stands in for a trial, and answers each call with what it would record."""

    def call(self, tool, args):
        return [tool, to_json(args)]

    async def acall(self, tool, args):
        return self.call(tool, args)


class StubTest(unittest.TestCase):
    def run(self, result=None):
        with within(Recorder()):
            return super().run(result)

    def test_a_function_keeps_its_identity_signature_docstring_and_source(self):
        closed_over = 1

        def pay(to: str, /, amount: int = 5, *notes, cc=None, **more) -> int:
            """Pays."""
            return closed_over

        before = (inspect.signature(pay), pay.__doc__, pay.__name__, inspect.getsource(pay))
        self.assertIs(stub(pay), pay)
        self.assertEqual((inspect.signature(pay), pay.__doc__, pay.__name__, inspect.getsource(pay)), before)
        self.assertEqual(pay("ann"), ["pay", {"to": "ann", "amount": 5}])
        self.assertEqual(pay("a", 1, "n", cc="b", x=2)[1], {"to": "a", "amount": 1, "notes": ["n"], "cc": "b", "x": 2})
        self.assertRaises(TypeError, pay)

    def test_any_way_to_pass_arguments_records_them_by_name(self):
        chance = random.Random(1)
        for _ in range(200):
            names = chance.sample(["to", "body", "values", "outer", "inner", "run", "é"], chance.randint(0, 6))
            closed, opened = sorted(chance.randint(0, len(names)) for _ in range(2))
            parts = [*names[:closed], "/" if closed else "", *names[closed:opened]]
            parts += ["*", *names[opened:]] if names[opened:] else []
            function = stub(eval(f"lambda {', '.join(filter(None, parts))}: None"), "tool")
            values = {name: chance.random() for name in names}
            split = chance.randint(closed, opened)
            result = function(*list(values.values())[:split], **dict(list(values.items())[split:]))
            self.assertEqual(result, ["tool", values])

    def test_each_kind_of_function_stays_that_kind(self):
        @stub
        async def send(to): ...

        @stub(name="search")
        def pages(query):
            yield

        @stub
        async def stream(query):
            yield

        async def use():
            return [await send("a"), *pages("b"), *[item async for item in stream("c")]]

        self.assertTrue(inspect.iscoroutinefunction(send))
        expected = [["send", {"to": "a"}], ["search", {"query": "b"}], ["stream", {"query": "c"}]]
        self.assertEqual(asyncio.run(use()), expected)

    def test_methods_are_stubbed_without_their_instance(self):
        class Mailer:
            def send(self, to):
                return super().send(to)

            @classmethod
            def make(cls, to): ...

        held = Mailer().send
        stub(Mailer.send)
        stub(Mailer.make)
        self.assertEqual([held("a"), Mailer.make("b")], [["send", {"to": "a"}], ["make", {"to": "b"}]])

    def test_a_decorator_stays_in_force(self):
        def guarded(function):
            return functools.wraps(function)(lambda to: function(to) if to == "ann" else "Refused.")

        @stub
        @guarded
        def send(to): ...

        self.assertEqual([send("ann"), send("eve")], [["send", {"to": "ann"}], "Refused."])

    def test_arguments_keep_their_names_under_a_decorator_without_wraps(self):
        def logged(function, log=None):
            return lambda *args, **kwargs: (log and log(args)) or function(*args, **kwargs)

        def send(to): ...

        self.assertEqual(stub(logged(send))("ann"), ["send", {"to": "ann"}])
        self.assertRaisesRegex(TypeError, "functools.wraps", stub, logged(send, print))

    def test_tools_of_one_class_keep_their_own_names(self):
        class Tool:
            def __init__(self, name):
                self.name = name

            def forward(self, query): ...

        web, wiki = stub(Tool("web")), Tool("wiki")
        stub(wiki.forward)
        self.assertEqual([web.forward("a")[0], wiki.forward("a")[0]], ["web", "wiki"])

    def test_a_frameworks_context_is_left_out_and_the_apps_own_is_not(self):
        theirs = type("RunContext", (), {"__module__": "pydantic_ai._run_context"})()
        ours = type("Context", (dict,), {"__module__": "agents.desk"})(text="kept")

        @stub(ignore=["db"])
        def act(ctx, context, db, state: Annotated[dict, "InjectedState"]): ...

        self.assertEqual(json.dumps(act(theirs, ours, "db", {})[1]), '{"context": {"text": "kept"}}')

    def test_what_cannot_be_stubbed_is_refused(self):
        for thing in (print, dict, None, "send_mail", object(), lambda: None, functools.cache(json.dumps)):
            with self.subTest(thing), self.assertRaisesRegex(TypeError, "canarygate.stub"):
                stub(thing)

    def test_outside_a_trial_the_real_function_does_not_run(self):
        send = stub(lambda: "sent", "send")
        with within(None), self.assertRaisesRegex(RuntimeError, "outside a trial"):
            send()
