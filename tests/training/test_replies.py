import json

import pytest

from ira_dsl.training.replies import json_in


@pytest.mark.parametrize(
    "reply",
    [
        '{"done": true}',
        'It is done.\r\n```json\r\n{"done": true}\r\n```\r\nThat is all.',
        '```\n{"done": true}\n```',
        '```json\n{"done": false}\n```\nOn a second look:\n```json\n{"done": true}',
        '<think>\n```json\n{"done": false}\n```\n</think>{"done": true}',
    ],
)
def test_the_last_object_that_was_said_is_the_answer(reply):
    assert json.loads(json_in(reply)) == {"done": True}
