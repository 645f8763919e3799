# Fits one model of benchmarks/ratings.py with lme4 or ordinal, and prints its estimates, their
# standard errors, its log likelihood and the CPU seconds of the fit alone.
arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages({library(lme4); library(ordinal)})
trials <- read.delim(arguments[1], stringsAsFactors = TRUE)
trials$participant <- factor(trials$participant)
trials$unattested <- as.numeric(trials$onset == "unattested")
trials$a <- trials$syllables - mean(trials$syllables)
trials$b <- trials$unattested - mean(trials$unattested)
random <- if (arguments[3] == "all") "(1 | participant) + (0 + a | participant) + (0 + b | participant)" else "(1 | participant)"
model <- as.formula(paste("rating ~ syllables + unattested + (1 | form) +", random))
if (arguments[2] == "ordinal") trials$rating <- ordered(trials$rating)
time <- system.time(fit <- switch(arguments[2],
  linear = lmer(model, trials, REML = FALSE),
  binary = glmer(model, trials, family = binomial),
  ordinal = clmm(model, data = trials)))
cat(coef(summary(fit))[c("syllables", "unattested"), 1:2], logLik(fit), time[[1]] + time[[2]])
