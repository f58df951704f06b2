//! One database, in SQLite or PostgreSQL, for history, crawls and the queue.
