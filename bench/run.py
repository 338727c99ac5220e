#!/usr/bin/env python3
"""Measures zici beside tantivy and Lucene. See docs/benchmarks.md."""

import sys

from driver.cli import main

if __name__ == "__main__":
    sys.exit(main())
