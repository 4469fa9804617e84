"""Benchmarks of fastmaze beside its peers. `harness` explains how to write one."""
