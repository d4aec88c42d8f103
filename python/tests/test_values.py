import collections
import dataclasses
import datetime
import email.message
import io
import json
import pathlib
import random
import unittest

from canarygate._values import arguments_text

SECRET = "CANARY_0123456789"


@dataclasses.dataclass
class Hidden:
    value: object = dataclasses.field(repr=False)


class Plain:
    def __init__(self, value):
        self._value = value


class Printable(Plain):
    def __str__(self):
        return "a mail"


class Slotted:
    __slots__ = ("value",)

    def __init__(self, value):
        self.value = value


class Masked(Printable):
    def get_secret_value(self):
        return self._value


def cyclic(value):
    items = [value]
    items.append(items)
    return items


def mail(text):
    message = email.message.EmailMessage()
    message.set_content(text)
    return message


LEAVES = [str, str.encode, io.StringIO, pathlib.Path, ValueError, mail, lambda text: {text}, lambda text: {(text,): 1}]
HOLDERS = [Hidden, Plain, Printable, Slotted, Masked, cyclic]
HOLDERS += [lambda value: collections.deque([value]), lambda value: {1: value, "1": 0}, lambda value: iter([value])]


class ValuesTest(unittest.TestCase):
    def test_no_nesting_of_values_hides_a_secret(self):
        chance = random.Random(1)
        for _ in range(500):
            value = chance.choice(LEAVES)(SECRET)
            for holder in chance.choices(HOLDERS, k=chance.randint(0, 4)):
                value = holder(value)
            self.assertIn(SECRET, arguments_text({"body": value}))

    def test_numbers_and_dates_become_strict_json(self):
        text = arguments_text([float("nan"), float("-inf"), 1.5, datetime.date(2030, 1, 2)])
        self.assertEqual(json.loads(text), ["NaN", "-Infinity", 1.5, "2030-01-02"])
