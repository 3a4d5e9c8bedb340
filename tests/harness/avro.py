"""Writes Arrow tables as Avro, through fastavro."""

import itertools

import fastavro
import pyarrow as pa

PLAIN = {
    pa.bool_(): "boolean",
    pa.int8(): "int",
    pa.int16(): "int",
    pa.int32(): "int",
    pa.int64(): "long",
    pa.float32(): "float",
    pa.float64(): "double",
    pa.string(): "string",
    pa.binary(): "bytes",
    pa.date32(): {"type": "int", "logicalType": "date"},
    pa.time64("us"): {"type": "long", "logicalType": "time-micros"},
    pa.timestamp("us"): {"type": "long", "logicalType": "local-timestamp-micros"},
    pa.timestamp("us", "UTC"): {"type": "long", "logicalType": "timestamp-micros"},
}
LISTS = pa.ListType | pa.LargeListType | pa.FixedSizeListType


def avro_schema(fields, names=None):
    names = names or (f"r{number}" for number in itertools.count())

    def nullable(kind):
        if pa.types.is_decimal(kind):
            return [
                "null",
                {"type": "bytes", "logicalType": "decimal", "precision": kind.precision, "scale": kind.scale},
            ]
        if pa.types.is_struct(kind):
            return ["null", avro_schema(kind, names)]
        if pa.types.is_map(kind):
            pair = avro_schema([kind.key_field, kind.item_field], names)
            return ["null", {"type": "array", "logicalType": "map", "items": pair}]
        if isinstance(kind, LISTS):
            return ["null", {"type": "array", "items": nullable(kind.value_type)}]
        return ["null", PLAIN[kind]]

    def member(field):
        number = (field.metadata or {}).get(b"PARQUET:field_id")
        return {"name": field.name, "type": nullable(field.type)} | ({"field-id": int(number)} if number else {})

    return {"type": "record", "name": next(names), "fields": list(map(member, fields))}


def datum(scalar):
    """Gives times as their numbers, since fastavro converts some of them through floats."""
    kind = scalar.type
    if not scalar.is_valid:
        return None
    if pa.types.is_struct(kind):
        return {name: datum(member) for name, member in scalar.items()}
    if pa.types.is_map(kind) or isinstance(kind, LISTS):
        return list(map(datum, scalar.values))
    return scalar.value if pa.types.is_temporal(kind) else scalar.as_py()


def write_records(path, schema, records, **options):
    with path.open("wb") as file:
        fastavro.writer(file, schema, records, **options)


def write_avro(table, path, **options):
    rows = ({name: datum(table[name][row]) for name in table.column_names} for row in range(len(table)))
    write_records(path, avro_schema(table.schema), rows, **options)
