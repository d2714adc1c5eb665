# The numbers that steer an RVM in R. Those that steer the solver itself are
# in src/rvm/tuning.h. bench/ablations.R shows what each rule is worth.

# The search for a kernel (rvm-width.R) ----------------------------------

# On up to so many rows, a regression follows the peak of a process's evidence.
most_peak_rows <- 20

# Each weight of a trial costs this many nats of agreement, so that a narrower
# kernel must be worth its vectors.
agreement_charge <- 0.3

# With a precision for every row, the evidence rewards a kernel for being
# narrow: each extra vector is chosen from many and can always fit some noise.
# So where the evidence compares fits, each weight costs this many nats.
weight_charge <- 1.5

# A held bias is tried if this share of the disagreement is one common shift.
least_drift <- 0.05

# A search starts from at most this multiple of the typical lengthscales.
widest_start <- 2

# The score dips where a kernel is too wide for many vectors, and not yet wide
# enough for a few. Wide trials are cheap, so they end after this many misses.
widening_patience <- 3

# A narrower kernel can cost ten times as much. None is tried once a latent
# function has this many weights, since a process then serves better. A trial
# that starts too narrow ends at twice as many.
most_narrowed_weights <- 600

# A trial has at most so many rows, and its solver stops after so many rounds.
most_trial_rows <- 40000
most_trial_rounds <- 100

# Where the process ranks the trials, they skip steps that gain fewer nats.
trial_tolerance <- 0.04

# A fit says that it lags behind its reference if its squared error is larger by
# this share of the process's, and by that of so many rows, which few rows can
# show by chance. The excess must also be this share of the function's variance.
lagging_excess <- 0.1
lagging_rows <- 100
lagging_share <- 0.02

# Solving (rvm-solve.R, rvm-select.R, rvm-noise.R) -----------

# Up to this many candidates, an exact scan of all is cheap enough to end with.
most_scanned_candidates <- 500

# Re-estimation is cubic in its candidates, so by default it takes this many.
reestimation_pool <- 2000

# Hyperparameters climb, at fixed columns, down to a gain of this many nats.
climbing_tolerance <- 1e-3

# Beside the cost of the search, a basis function pays this many nats. That
# makes its threshold about BIC's at a hundred rows.
basis_charge <- 0.5

# With more weights than this share of the rows, a model may be fitting noise.
interpolating_share <- 1 / 3

# Without noise, M vectors leave an error near this share of the outcome's
# variation times the root of M.
error_share_per_vector <- 1e-5

# New rows that add at most this share leave the old optimum nearly right.
small_step_share <- 0.1

# With several outcomes, a vector that no other uses pays these nats in turn,
# until they have at most this share of the vectors that they had alone.
sharing_prices <- c(1, 2, 3, 4, 6)
shared_vector_ratio <- 0.9

# Chunks (rvm-chunks.R) --------------------------------------------------

# The most passes after the two that find the sample.
most_passes <- c(growing = 5, all = 8)

# A pass offers this many centres, and up to so many more in proportion to the
# weights. It offers at most so many basis functions, which take turns.
least_offered <- 48
most_offered <- 1200
offered_per_weight <- 0.75
most_offered_functions <- 500L

# As in src/rvm/tuning.h, a pass should gain a tolerance for this many rows.
rows_per_tolerance <- 20

# The mode is found when a step promises less than this many nats for each
# weight. A fit warns if its last step promised so many worthwhile gains.
settled_gain <- 0.02
unsettled_gains <- 10

# After a step that overshot, the curvature is taken to be this many times more.
stiffening <- 4

# A row without curvature would not resist a step that harms it. So while
# columns change, no row asks for a move of over `longest_pull` latent units.
longest_pull <- 2
