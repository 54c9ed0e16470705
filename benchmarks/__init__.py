"""Speed, memory and endurance, as ratios within one run. Start with `python -m benchmarks --help`."""
