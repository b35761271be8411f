// With SPANLOOM_TEST_POSTGRES_URL set, the same tests use PostgreSQL.
import './durability.test.ts';
