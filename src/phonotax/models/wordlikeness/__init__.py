"""The wordlikeness model: sequence statistics, learned bans, neighbours and phonetic bias."""
