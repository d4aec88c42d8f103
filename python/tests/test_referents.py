import functools
import types
import unittest

from canarygate import stub
from canarygate._referents import referents_of

agent = object()
team = {"billing": agent}
app = types.SimpleNamespace(helper=agent, limit=3)


def direct():
    return agent


class Desk:
    def __init__(self):
        self.helper = agent

    def ask(self):
        return self.consult()

    def consult(self):
        return self.helper

    def count(self):
        return self.total

    @property
    def total(self):
        raise AssertionError("the app's code ran")


def finds(function):
    return any(value is agent for value in referents_of(function))


class ReferentsTest(unittest.TestCase):
    def test_an_object_is_found_however_the_function_holds_it(self):
        held = agent
        ways = {
            "global": direct,
            "closure": lambda: held,
            "default": lambda helper=agent: helper,
            "another function": lambda: direct(),
            "table": lambda name: team[name],
            "attribute": lambda: app.helper,
            "method": Desk().ask,
            "partial": functools.partial(lambda helper: helper, agent),
        }
        for way, function in ways.items():
            with self.subTest(way):
                self.assertTrue(finds(function))

    def test_what_the_function_does_not_use_is_not_found(self):
        ways = {
            "an attribute with a global's name": lambda ticket: ticket.agent,
            "another attribute": lambda: app.limit,
            "another method": Desk().count,
            "a stub": stub(lambda helper=agent: helper, "ask"),
        }
        for way, function in ways.items():
            with self.subTest(way):
                self.assertFalse(finds(function))
