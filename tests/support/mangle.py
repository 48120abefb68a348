"""Seeded damage to objects, for property tests."""

import copy


def places(value):
    """Every (container, key) in a JSON value."""
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def mangled(objects, chance):
    objects = copy.deepcopy(objects)
    for container, key in chance.sample(list(places(objects)), 3):
        container[key] = chance.choice(
            [None, 1.5, -1, True, "", "x", "v1.31", [], [1], {}, {"a": 1}]
        )
    return objects
