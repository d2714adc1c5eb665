# The numbers that steer an RVM in R. Those that steer the solver itself are
# in src/rvm/tuning.h.

# The search for a kernel (model-rvm-search.R) ---------------------------------

# With a precision for every row, the evidence rewards a kernel for being
# narrow: each extra vector is chosen from many and can always fit some noise.
# Kernels are therefore compared after this charge, in nats, for each weight.
weight_charge <- 1.5

# A slope takes two weights. With these free, a kernel that sees nothing cannot
# beat one that finds a weak slope.
least_charged_weights <- 2

# Up to this many weights are not taken for one on each rare event.
least_lone_weights <- 5

# A trial must gain this many nats, since the solver's optima differ by as much.
least_trial_gain <- 0.1

# Under Laplace's approximation the gradient ignores that the mode moves, so at
# the top a line search shrinks its step in vain. Points whose logarithms are
# this close count as one, and cost no new posterior.
least_gradient_move <- 1e-3

# Up to this many candidates, an exact scan of all is cheap enough to end with.
most_scanned_candidates <- 500

# Re-estimation is cubic in its candidates, so by default it takes this many.
reestimation_pool <- 2000

# The kernel is first searched on at most this many rows, or on 100 for each
# class. Beyond 16 times as many, its best width hardly moves.
first_search_rows <- 2500

# A sample of more rows than this can only make the kernel narrower.
most_widening_rows <- 10000

# A trial only ranks a kernel, so its solver stops after this many rounds.
most_trial_rounds <- 100

# The most trials along each way: first rungs that only fit noise, rungs of half
# an octave to narrower and wider kernels, steps up the gradient, inputs
# dropped, prices of basis functions, and turns with a family's parameters. They
# end a search that gains a little for ever.
most_trials <- c(
  first = 4, narrower = 20, wider = 30, gradient = 20, dropped = 5, prices = 8,
  family = 20
)

# Over many columns all distances are alike, and the best lengthscale is seldom
# below the typical one. So the ladder begins this many times wider.
many_columns_stretch <- 2

# A model with up to the first number of weights is cheap to try, and one with
# more than the second is costly.
small_model_weights <- 30
large_model_weights <- 100

# Another start may make up a deficit of the first, in nats. The second, for
# each row, is more than a narrower kernel will recover.
close_deficit <- 10
clear_deficit_per_row <- 0.01

# In one turn a family's parameters take at most these steps, down to a gain of
# this many nats. A turn that gains less than the last of these ends the search.
most_family_steps <- 25
family_tolerance <- 1e-3
least_family_gain <- 0.05

# A lengthscale this many times its start has no effect worth having.
irrelevant_ratio <- 30

# The nats that a lengthscale earns for each factor of e towards irrelevance.
irrelevance_reward <- 3

# New rows that add at most this share of the weight leave the old optimum
# nearly right.
small_step_share <- 0.1

# Chunks (model-rvm-chunks.R) --------------------------------------------------

# The most passes after the two that find the sample.
most_passes <- c(growing = 5, all = 8)

# A pass offers this many centres, and up to so many more in proportion to the
# weights. It offers at most so many basis functions, which take turns.
least_offered <- 48
most_offered <- 1200
offered_per_weight <- c(usual = 0.75, stalled = 3)
most_offered_functions <- 500L

# As in src/rvm/tuning.h, a pass should gain a tolerance for this many rows. Of
# classes, at most so many rows count for each nat that the likelihood lacks.
rows_per_tolerance <- 20
rows_per_lost_nat <- 10

# The mode is found when a step promises less than this many nats for each
# weight. A fit warns if its last step promised so many worthwhile gains.
settled_gain <- 0.02
unsettled_gains <- 10

# After a step that overshot, the curvature is taken to be this many times more.
stiffening <- 4

# A row without curvature would not resist a step that harms it. So while
# columns change, no row asks for a move of over `longest_pull` latent units.
# And each has this share of the mean curvature, or so much that a move of
# `longest_free_move` units costs it a nat, whichever is less.
longest_pull <- 2
least_curvature_share <- 0.05
longest_free_move <- 15

# Scouts (model-rvm-scout.R) ---------------------------------------------------

# Where a judge would cost too much, a scout sees this share of its most rows.
scouted_share <- 0.6

# With fewer rows for each hyperparameter, the scout's kernel keeps its shape.
least_rows_to_climb <- 10

# To replace a metric's, a scout's lengthscales must each gain this many nats.
width_charge <- 1.5

# A scout leads an RVM through every row only up to this many, and if a row has
# on average this correlation with its nearest neighbour. With less, the kernel
# is just noise.
most_stalled_rows <- 40
least_neighbour_correlation <- 0.45

# Detail (model-rvm-detail.R) --------------------------------------------------

# Detail in the residuals gets a search of its own if it is this many times
# finer than the kernel. The ladder has tried what is nearer.
least_detail_ratio <- 3

# Detail that needs more than this many vectors must promise to pay for them.
# Its share of the residuals is taken as this multiple of their correlation
# within a cell, up to that most.
most_untested_vectors <- 500
detail_per_correlation <- 2
most_detail_share <- 0.99

# Selection (model-rvm-select.R) -----------------------------------------------

# Beside the cost of the search, a basis function pays this many nats. That
# makes its threshold about BIC's at a hundred rows.
basis_charge <- 0.5

# With more weights than this share of the rows, a model may be fitting noise.
interpolating_share <- 1 / 3

# So may a model whose gammas have a lower mean than this. Vectors on pure noise
# have about 0.55, and those that describe a function about 0.85.
noise_gamma <- 0.65

# A classifier's vectors are those whose weights looked largest, so their prior
# precisions are multiplied by this.
chosen_precision_ratio <- 2

# With several outcomes, a vector that no other uses pays these nats in turn,
# until they have at most this share of the vectors that they had alone.
sharing_prices <- c(1, 2, 3, 4, 6)
shared_vector_ratio <- 0.9

# Error bars (model-rvm-calibrate.R) -------------------------------------------
# The charges were set by simulation; bench/calibration.R checks them.

# A judge costs the cube of the rows times the latent functions, so it is used
# up to this many; or up to the second, if the weights are that share of them.
most_judged_rows <- 600
most_crowded_rows <- 2000
crowded_share <- 0.15

# A judge tries adding a line to its kernel if one explains this share of the
# outcome's variance.
least_line_share <- 0.5

# A judge overrules global basis functions if it finds this many nats in what
# they leave.
least_misfit <- 1

# Without a judge, the variance of a regression's weights grows by this multiple
# of itself, if they were chosen from very many.
choice_charge <- 1.5

# For each effective parameter per row, a regression's errors gain the first of
# these times the noise's variance, and an unjudged classifier's latent variance
# gains the second times itself.
lack_charge <- 2
class_variance_charge <- 30

# Where a judge favours another class, it moderates the RVM's log odds to about
# the square root of this, in units of the link's sd.
disagreement_floor <- 0.1

# The doubt in the limits of a probability is at most this many times the link's
# variance. Separable classes have a huge amplitude, but no detail to miss.
most_doubt <- pi / 4

# A frontier sees this many `rows`, through so many `inducing` inputs and more
# `per_weight`, and that share of the rows lies `within` it. Every probability
# needs it, so that of a classifier is coarse.
frontier_sizes <- list(
  numbers = c(rows = 2000, inducing = 32, per_weight = 1, within = 0.98),
  classes = c(rows = 400, inducing = 24, per_weight = 0, within = 1)
)

# Where a class never occurs its log odds can be of any size, which says nothing
# about other places. So their mean square counts up to this many medians.
most_mean_to_median <- 5

# It covers the rows if they keep less than this share of the prior variance.
covered_share <- 0.5
most_frontier_doublings <- 8

# A classifier's variance is tightened by at least this many rows, in steps of
# these sizes. All are small, as the curvature reacts strongly to the variance.
most_tightening_rows <- 500
tightening_steps <- c(0.1, 0.2, 0.3, 0.4, 0.4, 0.4, 0.3, 0.3, 0.2, 0.2)

# Under any other family, the curvature that is allowed grows by this factor.
tightening_growth <- 1.5
