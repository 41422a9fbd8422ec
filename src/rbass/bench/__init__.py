"""The benchmarks behind `rbass bench`. docs/performance.md gives their method."""
