package io.sluice.core.reactor;

/** What a copy reads. The operation counts among the file's unfinished ones, but is not in its list. */
record FileRange(RegistrationEntry file, long position, int count) {}
