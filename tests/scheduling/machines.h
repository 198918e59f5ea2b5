/* Made-up machines. Each holds for the rest of the process, and must come before the driver's first use. */
#pragma once

/* Two sockets, each a node of 8 third-level caches with 8 cores of 2 threads: 256 units. */
void become_two_sockets(void);
/* 8 fast cores of 2 threads, and then 16 efficient ones, of which four share a second-level cache: 32 units. */
void become_hybrid(void);
/* 4 cores that share a second-level cache. */
void become_n95(void);
