# The numbers that steer the search for an RVM's kernel. Those of the solver
# itself are in src/rvm/tuning.h.

# With a precision for every row, the evidence rewards a kernel for being
# narrow: each extra vector is chosen from many and can always fit some noise.
# Kernels are therefore compared after this charge, in nats, for each weight.
weight_charge <- 1.5

# A trial must gain this many nats, since the solver's optima differ by as much.
least_trial_gain <- 0.1

# Up to this many candidates, an exact scan of all is cheap enough to end with.
most_scanned_candidates <- 500

# Re-estimation is cubic in its candidates, so by default it takes this many.
reestimation_pool <- 2000

# The kernel is first searched on at most this many rows, or on 100 for each
# class. Beyond 16 times as many, its best width hardly moves.
first_search_rows <- 2500

# A trial only ranks a kernel, so its solver stops after this many rounds.
most_trial_rounds <- 100

# The most trials along each way: rungs of half an octave to narrower and wider
# kernels, steps up the gradient, and inputs dropped. They end a search that
# gains a little for ever.
most_trials <- c(narrower = 20, wider = 30, gradient = 20, dropped = 5)

# A lengthscale this many times its start has no effect worth having.
irrelevant_ratio <- 30

# The nats that a lengthscale earns for each factor of e towards irrelevance.
irrelevance_reward <- 3

# New rows that add at most this share of the weight leave the old optimum
# nearly right.
small_step_share <- 0.1
