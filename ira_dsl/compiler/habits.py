"""What those who think in Python write that the language lacks, and what to write in its place."""

_TYPE_TEST = 'write `type_of(x) == "number"`, or "text", "bool", "date", "list"'
_FIRST = "write `[...][0]`, `only([...])`, or with a default `otherwise([...][0], None)`"
_DATE = "write `date(year, month, day, hour, minute)`, or `parse_date(text, format)`"
_PATHS = 'use `file_exists(path)`, `glob(pattern)`, or `path.rpartition("/")[2]` for the name'

NAMES = {
    "true": "write `True`",
    "false": "write `False`",
    "null": "write `None`",
    "re": "use `matches(text, pattern)`, `find_all(text, pattern)` or `substitute(text, pattern, new)`",
    "math": "use `abs`, `round`, `near(a, b, within)`, `// 1` or `**`",
    "json": "read a value with `config(path, key)`",
    "os": _PATHS,
    "Path": _PATHS,
    "datetime": _DATE,
    "open": "write `file(path).text`",
    "isinstance": _TYPE_TEST,
    "type": _TYPE_TEST,
    "next": _FIRST,
    "iter": _FIRST,
    "tuple": "write `list`",
    "frozenset": "write `set`",
    "bool": 'compare it, as in `!= None`, `!= ""` or `== True`',
    "map": "write a comprehension",
    "filter": "write a comprehension",
    "Counter": "compare `sorted(...)` lists, or write `items.count(x)`",
    "format": 'write an f-string, as in f"{x:.2f}"',
    "repr": "write `str`",
    "pow": "write `x ** y`",
    "divmod": "write `x // y` and `x % y`",
    "hasattr": "remove the test: a type has the same fields always",
    "getattr": "write `x.name`",
}

QUALIFIED_NAMES = {
    "re.search": "write `matches(text, pattern)`, with a flag inside the pattern: `(?i)`",
    "re.match": 'write `matches(text, r"^...")`',
    "re.fullmatch": 'write `matches(text, r"^(?:...)\\Z")`',
    "re.findall": "write `find_all(text, pattern)`",
    "re.sub": "write `substitute(text, pattern, replacement)`",
    "math.isclose": "write `near(a, b, within)`",
    "math.floor": "write `x // 1`",
    "math.ceil": "write `-(-x // 1)`",
    "math.sqrt": "write `x ** 0.5`",
    "datetime.strptime": "write `parse_date(text, format)`",
    "datetime.timedelta": "write `timedelta(...)`",
    "date.fromisoformat": "write `parse_date(text)`",
    "date.today": "write `now().date()`",
    "datetime.now": "write `now()`",
}

MEMBERS = {
    "format": NAMES["format"],
    "ljust": 'write an f-string, as in f"{x:<8}"',
    "rjust": 'write an f-string, as in f"{x:0>8}"',
    "center": 'write an f-string, as in f"{x:^8}"',
    "isnumeric": "write `isdigit`",
    "isdecimal": "write `isdigit`",
    "contains": "write `piece in text`",
    "length": "write `len(...)`",
    "isoformat": 'write `strftime("%Y-%m-%d")`',
    "is_integer": "write `x % 1 == 0`",
    "seconds": "write `total_seconds()`",
    "issubset": "write `set(a) <= set(b)`",
    "issuperset": "write `set(a) >= set(b)`",
    "isdisjoint": "write `not set(a) & set(b)`",
    "union": "write `set(a) | set(b)`",
    "intersection": "write `set(a) & set(b)`",
    "difference": "write `set(a) - set(b)`",
    "sort": "write `sorted(...)`",
}

PARAMETERS = {
    ("min", "default"): "write `otherwise(min(...), default)`",
    ("max", "default"): "write `otherwise(max(...), default)`",
    ("round", "ndigits"): "write `digits`",
    ("matches", "flags"): "put the flag inside the pattern: `(?i)`",
}
