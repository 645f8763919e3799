"""The wordlikeness model: sequence statistics, neighbours and bias at the margins."""
