"""Leaves a mark in a file, to show when and how often it ran."""


def observe(path, mark):
    with open(path, "a") as file:
        file.write(mark)
    return {}, None
