/* The real program that the benchmark records with uftrace: SQLite filling and querying a table. */
#include <sqlite3.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    sqlite3 *database;
    char *script = sqlite3_mprintf(
        "CREATE TABLE item(id INTEGER PRIMARY KEY, name TEXT, size INTEGER);"
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %ld)"
        "INSERT INTO item SELECT i, printf('item %%d', i * 7919 %% 10007), i * 31 %% 977 FROM n;"
        "CREATE INDEX by_name ON item(name);"
        "SELECT name, sum(size) FROM item GROUP BY name ORDER BY 2;"
        "UPDATE item SET size = size + 1 WHERE name LIKE '%%7';",
        argc > 1 ? strtol(argv[1], NULL, 10) : 1000);
    const int failed =
        sqlite3_open(":memory:", &database) || sqlite3_exec(database, script, NULL, NULL, NULL);
    sqlite3_free(script);
    sqlite3_close(database);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
