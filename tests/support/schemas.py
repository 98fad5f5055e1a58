"""JSON Schema as the model servers see it: Claude's rules, and the simplest value that fits."""

import re

_REFUSED = {
    "exclusiveMaximum", "exclusiveMinimum", "maxItems", "maxLength", "maximum", "minLength",
    "minimum", "multipleOf", "not", "oneOf",
}  # fmt: skip
_ACCEPTED = {
    "$defs", "$ref", "additionalProperties", "allOf", "anyOf", "const", "default", "description",
    "enum", "format", "items", "minItems", "pattern", "properties", "required", "title", "type",
}  # fmt: skip


def claude_objections(schema):
    """Every reason for which Claude would answer this schema with a 400."""
    nodes = list(_nodes(schema))
    found = [objection for node in nodes for objection in _objections(node)]
    fields = [
        (name in node.get("required", ()), field)
        for node in nodes
        for name, field in node.get("properties", {}).items()
    ]
    if sum(not required for required, _ in fields) > 24:
        found.append("more than 24 optional properties")
    if sum("anyOf" in field or isinstance(field.get("type"), list) for _, field in fields) > 16:
        found.append("more than 16 properties with union types")
    if _recurs(schema, schema, ()):
        found.append("recursion is not supported")
    return found


def simplest_value(schema, root=None):
    root = root or schema
    if "$ref" in schema:
        return simplest_value(_resolve(schema["$ref"], root), root)
    if "const" in schema or "enum" in schema:
        return schema["const"] if "const" in schema else schema["enum"][0]
    if "anyOf" in schema:
        return simplest_value(schema["anyOf"][0], root)
    kind = schema.get("type")
    match kind[0] if isinstance(kind, list) else kind:
        case "object":
            fields = schema.get("properties", {})
            return {name: simplest_value(field, root) for name, field in fields.items()}
        case "array":
            return [simplest_value(schema["items"], root)] * schema.get("minItems", 0)
        case "integer" | "number":
            return schema.get("minimum", 0)
        case other:
            return {"string": "", "boolean": False}.get(other)


def _nodes(schema):
    yield schema
    children = [
        *schema.get("properties", {}).values(),
        *schema.get("$defs", {}).values(),
        *schema.get("anyOf", ()),
        *schema.get("allOf", ()),
        schema.get("items"),
    ]
    for child in children:
        if isinstance(child, dict):
            yield from _nodes(child)


def _objections(node):
    for keyword in node.keys() - _ACCEPTED:
        yield f"{keyword} is not {'supported' if keyword in _REFUSED else 'a known keyword'}"
    is_object = node.get("type") == "object" or "properties" in node
    if is_object and node.get("additionalProperties") is not False:
        yield "an object needs additionalProperties: false"
    if node.get("minItems", 0) > 1:
        yield "minItems above 1 is not supported"
    if "anyOf" in node and node.keys() & {"type", "properties"}:
        yield "anyOf cannot stand beside type or properties"
    if not node.get("$ref", "#").startswith("#"):
        yield "an external $ref is not supported"
    if any(isinstance(value, dict | list) for value in node.get("enum", ())):
        yield "enum values must be scalars"
    if re.search(r"\(\?<?[=!]|\\[1-9b]", node.get("pattern", "")):
        yield "the pattern is too complex"


def _resolve(reference, root):
    for step in reference.split("/")[1:]:
        root = root[step]
    return root


def _recurs(schema, root, trail):
    body = {key: value for key, value in schema.items() if key != "$defs"}
    references = {node["$ref"] for node in _nodes(body) if node.get("$ref", "").startswith("#")}
    return any(
        reference in trail or _recurs(_resolve(reference, root), root, (*trail, reference))
        for reference in references
    )
