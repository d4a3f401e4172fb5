"""The package's operations, models and options agree with the server's schema."""

import json
import re
import sys
from typing import Any, get_args

import graphql
import pytest
from pydantic import AliasPath
from pydantic.alias_generators import to_camel
from support import CHECKOUT, PACKAGE

import parley_hub
from parley_hub import models, options
from parley_hub._documents import DOCUMENTS

SCHEMA = graphql.build_schema((CHECKOUT / "schema/schema.graphql").read_text(), assume_valid=True)
SOURCE = PACKAGE / "src/parley_hub"
DEFINITIONS: Any = graphql.parse((SOURCE / "operations.graphql").read_text()).definitions
CODE = "".join(path.read_text() for path in SOURCE.glob("*.py"))


def fields_of(name: str) -> Any:
    kind: Any = SCHEMA.type_map[name]
    return kind.fields


def test_every_operation_is_valid_and_used() -> None:
    assert DOCUMENTS.keys() == {one.name.value for one in DEFINITIONS if hasattr(one, "operation")}
    for name, text in DOCUMENTS.items():
        assert (
            graphql.validate(SCHEMA, graphql.parse(text), [*graphql.specified_rules, graphql.NoDeprecatedCustomRule])
            == []
        )
        assert f'"{name}"' in CODE


@pytest.mark.parametrize(
    "fragment", [one for one in DEFINITIONS if hasattr(models, one.name.value)], ids=lambda one: one.name.value
)
def test_a_model_has_its_fragments_fields_and_takes_null_where_the_schema_does(fragment: Any) -> None:
    nullable = {}
    for part in fragment.selection_set.selections:
        is_field = isinstance(part, graphql.FieldNode)
        for field in [part] if is_field else part.selection_set.selections:
            defined = fields_of(fragment.type_condition.name.value).get(field.name.value)
            always = is_field and (not defined or graphql.is_non_null_type(defined.type))
            nullable[(field.alias or field.name).value] = not always

    takes_none = {}
    for field in getattr(models, fragment.name.value).model_fields.values():
        alias = field.validation_alias
        name = alias.path[0] if isinstance(alias, AliasPath) else alias
        takes_none[name] = field.annotation is Any or type(None) in get_args(field.annotation)
    assert takes_none == nullable


def test_each_literal_has_its_enums_values() -> None:
    enums: Any = {name: kind for name, kind in SCHEMA.type_map.items() if graphql.is_enum_type(kind)}
    shared = enums.keys() & vars(models).keys()
    assert len(shared) > 10
    assert {name: set(get_args(getattr(models, name))) for name in shared} == {
        name: set(enums[name].values) for name in shared
    }


@pytest.mark.parametrize(
    ("kind", "inputs"),
    [
        (options.AgentOptions, "RegisterAgentInput"),
        (options.AskOptions, "AskOptions"),
        (options.Budget, "BudgetInput"),
        (options.CompleteOptions, "SendMessageInput"),
        (options.ConsultOptions, "ConsultInput AskOptions"),
        (options.QuestionOptions, "SendMessageInput AskOptions"),
        (options.Reply, "AnswerInput"),
        (options.StageOptions, "StartStageInput"),
        (options.StepOptions, "StepInput"),
        (options.Task, "TaskInput"),
        (options.Usage, "ReportUsageInput"),
    ],
)
def test_every_option_is_one_of_the_servers(kind: type, inputs: str) -> None:
    assert set(map(to_camel, kind.__annotations__)) <= {field for name in inputs.split() for field in fields_of(name)}


def test_each_async_class_has_a_plain_form_with_the_same_methods() -> None:
    for name in filter(lambda name: name.startswith("Async"), parley_hub.__all__):
        public = {one for one in dir(getattr(parley_hub, name)) if not one.startswith("_")}
        assert public <= set(dir(getattr(parley_hub, name.removeprefix("Async"))))


def test_it_has_the_servers_version_and_imports_only_what_it_declares() -> None:
    version = json.loads((CHECKOUT / "package.json").read_text())["version"]
    assert f'\nversion = "{version}"\n' in (PACKAGE / "pyproject.toml").read_text()
    imported = set(re.findall(r"^(?:from (?=\S+ import)|import )(\w+)", CODE, re.MULTILINE))
    assert imported - sys.stdlib_module_names == {"httpx", "pydantic", "pydantic_core", "typing_extensions"}
