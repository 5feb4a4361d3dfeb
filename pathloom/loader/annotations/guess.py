"""The layout of a table that no particular tool wrote, worked out from its cells."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pathloom.loader.annotations import formats
from pathloom.loader.annotations.columns import (
    KEY,
    header_row,
    id_columns,
    numeric_columns,
    value_columns,
)
from pathloom.loader.annotations.formats import Format
from pathloom.loader.annotations.layout import Layout, file_sample, sample_names
from pathloom.loader.annotations.tools import WIDE_DIALECTS
from pathloom.loader.ids import FUNCTION_KINDS, is_label
from pathloom.loader.numbers import is_number
from pathloom.loader.table import HEAD_ROWS, Row, Table, header_over, named_columns
from pathloom.loader.text import UnrecognisedFileError
from pathloom.model.errors import PathloomError
from pathloom.model.samples import IdKind
from pathloom.model.units import Unit

_OF_A_GENE = f"{formats.SCORE}|{formats.POSITION}"


def guess_layout(table: Table) -> Layout:
    """Tell apart tables by id, tables by sample, long tables, gene tables and lists."""
    if layout := _samples_as_rows(table):
        return layout
    ids = id_columns(table.body)
    if not ids:
        try:
            return _gene_counts(table)
        except PathloomError as error:  # without a single id, it may be no table at all
            raise UnrecognisedFileError(str(error)) from None
    key = next(iter(ids.values()))
    data = [
        row for row in table.body if any(is_label(row.cell(key), kind) for kind in FUNCTION_KINDS)
    ]
    top = header_row(table, data, key)
    if top is None:
        return _without_header(table, ids, data)
    header = header_over(top, data)
    if len(header) > len(top.cells) and key == 0 and named_columns(top.cells[:1], formats.ID):
        header = top.cells  # the ids have their heading, so it is a value that lacks one
    return _with_header(table, top, header, ids, data)


def head_text(table: Table) -> str:
    """The head as tab-separated text, for the marks of formats to be found in."""
    return "\n".join("\t".join(row.cells) for row in table.head)


def _samples_as_rows(table: Table) -> Layout | None:
    for top in table.head[:30]:
        below = [row for row in table.body if row.line > top.line]
        for kind in FUNCTION_KINDS:
            if not below or not any(is_label(cell, kind) for cell in top.cells[:100]):
                continue
            header = header_over(top, below)
            labels = {at: name for at, name in enumerate(header) if is_label(name, kind)}
            first = min(labels)
            # Ids that also run down the side make this a row of data, or of sample names.
            side = [cell for row in below for cell in (*row.cells[:2], row.cell(first))]
            has_side = any(is_label(cell, kind) or is_label(cell, IdKind.KO) for cell in side)
            if has_side or not any(is_number(row.cell(first)) for row in below):
                return None
            others = [at for at in range(len(header)) if at not in labels]
            if not others:
                raise table.error(top.line, "no column names the samples. Add one, as the first.")
            named = named_columns(header, f"{formats.SAMPLE}|{formats.GENOME}")
            texts = [at for at in others if not is_number(below[0].cell(at))]
            sample = (named or texts or others)[0]
            ignored = [header[at] for at in others if at != sample and header[at]]
            columns = {"sample": sample, kind.value: first}
            form = Format("samples-as-rows")
            return Layout(table, form, top.line + 1, header, columns, labels, True, ignored)
    return None


def _without_header(table: Table, ids: dict[str, int], data: Sequence[Row]) -> Layout:
    key = next(iter(ids.values()))
    kind = IdKind(next(iter(ids)))
    width = max(len(row.cells) for row in data)
    others = [at for at in range(width) if at != key and any(row.cell(at) for row in data)]
    numeric = numeric_columns(data, [key])
    start = data[0].line
    if all(is_label(cell, kind) for row in data for cell in row.cells if cell):
        side_by_side = dict.fromkeys(range(width), "") if others else {}
        return Layout(table, Format("id-list", unit=Unit.PRESENCE), start, (), ids, side_by_side)
    if key == 0 and len(numeric) == 1:
        form = Format(f"{kind.lower()}-table")
        return Layout(table, form, start, (), ids, {numeric[0]: file_sample(table)})
    if numeric and numeric != [0]:
        raise table.error(start, "the table has no header. Add a row that names its columns.")
    if numeric and _could_be_counts(table, data, key):
        problem = "the numbers could be counts or gene ids. Head their column 'count' or 'gene'"
        raise table.error(start, f"{problem}, and the other '{kind}'.")
    if key or all(re.fullmatch(r"\S*\d\S*", row.cell(others[0])) for row in data):
        gene = others[0]
        rows = [row for row in table.body if row.line >= start or " " not in row.cell(gene)]
        bare = [row for row in rows if not row.cell(key)]
        name = "minpath" if not bare else "kaas" if len(bare[-1].cells) > 1 else "koala"
        return Layout(table, Format(name), rows[0].line, (), {**ids, "gene": gene})
    return Layout(table, Format("id-list", unit=Unit.PRESENCE), start, (), ids)


def _could_be_counts(table: Table, data: Sequence[Row], key: int) -> bool:
    """Whether rows of a number and an id look like `uniq -c`, rather than genes in their order."""
    numbers = [(len(row.cells[0]), row.cells[0]) for row in data]
    one_row_an_id = len({row.cell(key) for row in data}) == len(table.body)
    return one_row_an_id and numbers != sorted(numbers)


def _with_header(
    table: Table, top: Row, header: Sequence[str], ids: dict[str, int], data: Sequence[Row]
) -> Layout:
    columns = dict(ids)
    numeric = numeric_columns(data, list(ids.values()))
    has_value = bool(named_columns(header, formats.VALUE))
    roles = {
        "gene": formats.GENE,
        "sample": formats.SAMPLE,
        "taxon": f"{formats.GENOME}|{formats.TAXON}",
    }
    for role, pattern in roles.items():
        for at in named_columns(header, pattern):
            # In a table by samples, `sample` or `genome` over numbers is one sample's name.
            is_key = at not in numeric or has_value or at < min(ids.values())
            if is_key and at not in columns.values():
                columns.setdefault(role, at)
    values, ignored = value_columns(table, top, header, data, list(columns.values()))
    layout = Layout(table, Format("long-table"), top.line + 1, header, columns, values)
    layout = replace(layout, ignored=ignored)
    if "gene" in columns and (not values or named_columns(header, _OF_A_GENE)):
        return replace(layout, format=Format("gene-annotations"), values={}, ignored=())
    columns.pop("gene", None)
    if "sample" not in columns and named_columns(header, formats.GENOME) and len(values) < 2:
        columns.update({"sample": columns.pop("taxon")} if "taxon" in columns else {})
    if "sample" in columns:
        _check_one_value(table, top, values)
    if not values:
        return _list_with_header(layout, data)
    if "sample" in columns:
        return layout
    if len(values) == 1 and has_value:
        _check_not_long(layout, data)
        values = dict.fromkeys(values, file_sample(table))
    text = head_text(table)
    plain = Format(f"{next(iter(ids)).lower()}-table")
    form = next((form for form in WIDE_DIALECTS if re.search(form.mark, text)), plain)
    names = sample_names(values, form.samples or "(.*)")
    return replace(layout, format=form, values=names)


def _check_one_value(table: Table, top: Row, values: Mapping[int, str]) -> None:
    if len(values) > 1:
        problem = f"several columns could be the values: {', '.join(values.values())}. Keep one."
        raise table.error(top.line, problem)


def _list_with_header(layout: Layout, data: Sequence[Row]) -> Layout:
    """A table without values: ids by sample, ids by gene, or just ids."""
    if "sample" in layout.columns:
        return replace(layout, format=Format("long-table", unit=Unit.PRESENCE))
    if 0 not in layout.columns.values() and all(re.search(r"\d", row.cells[0]) for row in data):
        is_row_number = not layout.header[0] and data[0].cells[0] in ("0", "1")
        if not is_row_number and not any(" " in row.cells[0] for row in data):
            columns = {**layout.columns, "gene": 0}
            return replace(layout, format=Format("gene-annotations"), columns=columns, ignored=())
    return replace(layout, format=Format("id-list", unit=Unit.PRESENCE))


def _check_not_long(layout: Layout, data: Sequence[Row]) -> None:
    """Refuse to pool what look like samples under a heading that does not say so."""
    key = layout.columns[layout.kinds[0]]
    for at, name in enumerate(layout.header):
        if at in layout.columns.values() or at in layout.values:
            continue
        groups = {row.cell(at) for row in data}
        pairs = {(row.cell(key), row.cell(at)) for row in data}
        if len(groups) < len(pairs) > len({row.cell(key) for row in data}):
            problem = f"ids repeat for each {name!r}. Head that column 'sample' or 'taxon'."
            raise layout.table.error(layout.start - 1, problem)


def _gene_counts(table: Table) -> Layout:
    """A table of numbers whose rows are not functions, and so may be genes."""
    keys = ((row, at) for row in table.head[:30] for at in named_columns(row.cells, KEY))
    top, key = next(keys, (None, 0))
    rows = [row for row in table.body if not top or row.line > top.line]
    numeric = numeric_columns(rows[len(rows) // 2 :], [key]) if rows else []
    data = [row for row in rows if numeric and is_number(row.cell(numeric[0])) and row.cell(key)]
    if not data:
        start = " ".join((table.body or table.head)[0].cells)[:60]
        what = "has no rows of data" if len(table.body) < 2 else "holds no KO or EC number"
        what += f" in its first {HEAD_ROWS:,} rows" if len(table.body) >= HEAD_ROWS else ""
        raise UnrecognisedFileError(
            f"{table.name} {what}; it starts {start!r}. "
            "Give an annotator's output, or a table of KOs (such as K00001) by samples."
        )
    form, top = Format("gene-table"), header_row(table, data, key)
    if top is None and len(numeric) == 1:
        return Layout(
            table, form, data[0].line, (), {"gene": key}, {numeric[0]: file_sample(table)}
        )
    if top is None:
        raise UnrecognisedFileError(
            f"{table.name} holds no KO or EC number near its top, and has no header. "
            "Give an annotator's output, or a table with a row of sample names."
        )
    header = header_over(top, data)
    columns = {"gene": key}
    if named_columns(header, formats.VALUE) and (samples := named_columns(header, formats.SAMPLE)):
        columns["sample"] = samples[0]
    values, ignored = value_columns(table, top, header, data, list(columns.values()))
    if len(named_columns(list(values.values()), formats.NOT_A_COUNT)) == len(values) > 0:
        problem = "no column measures abundance. Run CoverM with --methods count."
        raise table.error(top.line, problem)
    if "sample" in columns:
        _check_one_value(table, top, values)
    if not values:
        raise UnrecognisedFileError(
            f"{table.name} holds no KO or EC number, and no counts. Give an annotator's output."
        )
    if len(values) == 1 and named_columns(list(values.values()), formats.VALUE):
        values = dict.fromkeys(values, file_sample(table))
    return Layout(table, form, top.line + 1, header, columns, values, ignored=ignored)
