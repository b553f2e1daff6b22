lines: [unfinished
