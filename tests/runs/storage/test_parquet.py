"""Whatever we write, two independent readers get back."""

import duckdb
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tienlen_sim.runs.storage.parquet import chosen, numbers, parquet_file, repeated


@pytest.fixture(scope="module")
def read_back(tmp_path_factory):
    path = tmp_path_factory.mktemp("parquet") / "file.parquet"

    def read(*row_groups):
        path.write_bytes(parquet_file(row_groups))
        frame = pl.read_parquet(path)
        assert duckdb.read_parquet(str(path)).fetchall() == frame.rows()
        return frame

    return read


@st.composite
def columns(draw):
    dtype = draw(st.sampled_from([np.int8, np.int16, np.int64, np.float64]))
    low = draw(st.integers(-128, 127))
    narrow = st.integers(low, min(low + draw(st.sampled_from([0, 1, 3, 4, 15, 16, 255])), 127))
    halves = [narrow.map(lambda n: n / 2), {"allow_nan": False}] if dtype is np.float64 else [None]
    return draw(
        arrays(dtype, st.integers(1, 70), elements=draw(st.sampled_from([narrow, *halves])))
    )


@given(columns())
def test_any_numbers_come_back_with_their_type(read_back, array):
    assert read_back({"x": numbers(array)})["x"].equals(pl.Series(array), check_dtypes=True)


def test_a_byte_may_span_its_whole_range(read_back):
    array = np.arange(-128, 128).astype(np.int8)
    assert read_back({"x": numbers(array)})["x"].to_list() == list(range(-128, 128))


@pytest.mark.parametrize(("count", "times"), [(1, 1), (255, 63), (257, 64), (70_000, 2), (2, 9000)])
def test_repeated_values_come_back_in_order(read_back, count, times):
    values = np.arange(count, dtype=np.int64) * 3 + 2**40
    assert np.array_equal(read_back({"x": repeated(values, times)})["x"], values.repeat(times))


@pytest.mark.parametrize("names", [["alone"], ["same", "same"], ["tiến lên", "", "a\n'b"]])
def test_names_come_back_as_text(read_back, names):
    indexes = np.arange(21, dtype=np.int8) % len(names)
    column = read_back({"x": chosen(np.array(names, object), indexes)})["x"]
    assert (column.dtype, column.to_list()) == (pl.String, [names[index] for index in indexes])


@pytest.mark.parametrize("size", [14, 15, 130])
def test_a_file_may_have_many_columns_and_row_groups(read_back, size):
    table = np.arange(size * 15).reshape(size, 15)
    for cells in (table, table.T):
        groups = [{f"c{n}": numbers(row[n : n + 1]) for n in range(len(row))} for row in cells]
        assert read_back(*groups).to_numpy().tolist() == cells.tolist()


def test_the_footer_has_logical_types_and_sizes_before_compression(tmp_path):
    path = tmp_path / "file.parquet"
    group = {
        "small": numbers(np.zeros(9000, np.int8)),
        "wide": numbers(np.full(9000, 999, np.int16)),
        "name": repeated(np.array(["a"], object), 9000),
    }
    path.write_bytes(parquet_file([group]))
    kinds = duckdb.execute("select logical_type from parquet_schema(?)", [str(path)]).fetchall()
    assert [kind[:3] for (kind,) in kinds[1:]] == ["Int", "Int", "Str"]
    sizes = "select max(row_group_bytes), sum(total_uncompressed_size) from parquet_metadata(?)"
    whole, of_columns = duckdb.execute(sizes, [str(path)]).fetchone()
    assert whole == of_columns > 4 * 9000 > path.stat().st_size
