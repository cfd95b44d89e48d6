"""Writes one list of tasks as pandas, pyarrow and DuckDB do by default. write.R does it for R."""
import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

tasks = pd.DataFrame({
    "id": [1, 2, 3],
    "work": [1e9, 2.5e9, 3e9],
    "after": [None, 1, 2],
    "walltime": pd.to_timedelta(["01:30:00", "1 days 00:00:00.5", None]),
    "cores": [2, None, 4],
    "spread": [True, False, None],
    "user": [7, None, 8],
    "logged": pd.to_datetime(["2024-01-02"] * 3),
})
tasks.to_csv("pandas.csv")
tasks.to_parquet("pandas.parquet")
tasks.set_index(pd.RangeIndex(1, 4, name="id")).drop(columns="id").to_parquet("pandas-range.parquet")
tasks.assign(after=[[], [1], [2]], user=pd.Categorical(["7", None, "8"])).set_axis([5, 9, 6]).to_parquet("pandas-lists.parquet")
tasks.assign(after=[[], [1], [2]]).to_csv("pandas-lists.csv")

table = pa.Table.from_pandas(tasks).replace_schema_metadata()
table = table.set_column(2, "after", pa.array([None, [1], [2]], pa.large_list(pa.uint8())))
table = table.set_column(3, "walltime", table["walltime"].cast(pa.duration("ms")))
pq.write_table(table, "pyarrow.parquet", row_group_size=2, compression="zstd", data_page_version="2.0")

duckdb.sql("""create table tasks as from (values
    (1, 1000000000.0, [], interval 90 minutes, 2, true, '7', date '2024-01-02'),
    (2, 2500000000.0, [1], interval '1 day 0.5 seconds', null, false, null, null),
    (3, 3000000000.0, [2], null, 4, null, '8', null)) t(id, work, after, walltime, cores, spread, "user", logged)""")
duckdb.sql("copy tasks to 'duckdb.parquet'")
duckdb.sql("copy tasks to 'duckdb.csv'")

pq.write_table(pa.table({
    "id": ["z", "a", "c"],
    "times": [{"h": 1.5, "k": None}, {"h": None, "k": 2.0}, {"h": 3.0, "k": 4.0}],
    "after": pa.array([None, [], [("z", 5), ("a", 6)]], pa.map_(pa.string(), pa.int64())),
    "stage_in": [[{"file": "f", "bytes": 1, "home": "h"}, {"file": "g", "bytes": 2, "home": "k"}], [], None],
    "submit": pa.array([0, 60, 120], pa.duration("s")),
    "user": ["NA", None, None],
}), "nested.parquet")
pd.DataFrame({"id": ["a"], "work": [1], "submit": pd.to_datetime(["2024-01-02"])}).to_parquet("dated.parquet")
pd.DataFrame({"time": pd.to_timedelta([0, 60], unit="s"), "load": [0.25, 0.5]}).set_index("time").to_parquet("curve.parquet")
pd.DataFrame({"time": [0, 30, 60], "web1": [0, 1, None], "web2": [0.5, None, 0.25]}).to_parquet("curves.parquet")
tasks[:0].to_parquet("empty.parquet")
