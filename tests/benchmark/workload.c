/* The real program that the benchmark records with uftrace: SQLite filling and querying a table.
 * Usage: workload ROWS THREADS. Each thread has a database of its own. */
#include <pthread.h>
#include <sqlite3.h>
#include <stdlib.h>

#define MAX_THREADS 64

static void *run(void *script)
{
    sqlite3 *database;
    if (sqlite3_open(":memory:", &database) || sqlite3_exec(database, script, NULL, NULL, NULL))
        exit(EXIT_FAILURE);
    sqlite3_close(database);
    return NULL;
}

int main(int argc, char **argv)
{
    const long count = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (count < 1 || count > MAX_THREADS)
        return EXIT_FAILURE;
    char *script = sqlite3_mprintf(
        "CREATE TABLE item(id INTEGER PRIMARY KEY, name TEXT, size INTEGER);"
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %ld)"
        "INSERT INTO item SELECT i, printf('item %%d', i * 7919 %% 10007), i * 31 %% 977 FROM n;"
        "CREATE INDEX by_name ON item(name);"
        "SELECT name, sum(size) FROM item GROUP BY name ORDER BY 2;"
        "UPDATE item SET size = size + 1 WHERE name LIKE '%%7';",
        strtol(argv[1], NULL, 10));
    pthread_t threads[MAX_THREADS];
    for (long i = 1; i < count; i++)
        if (pthread_create(&threads[i], NULL, run, script) != 0)
            return EXIT_FAILURE;
    run(script);
    for (long i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    sqlite3_free(script);
    return EXIT_SUCCESS;
}
