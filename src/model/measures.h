/* What ONE View measures for an assembly loop. This one list drives header recognition, the columns
 * of /observations and the store's manual: a new column is a new row here.
 *
 * X(name, type, headers, units, description). The headers are separated by '|', and match whatever
 * their letter case and punctuation; '*' marks those that a run's name may follow. The bits of
 * `issues`, which no table of loops has, are in issues.h. */
#ifndef LF_MODEL_MEASURES_H
#define LF_MODEL_MEASURES_H

/* clang-format off */
#define LF_MEASURES(X) \
    X(coverage_pct, FLOAT, "Coverage*|Exclusive Coverage*|Cov|time_p|exc_time_p", "%", \
      "Share of all samples of all threads, without nested loops") \
    X(time_s, FLOAT, \
      "Time w.r.t. Wall Time*|Exclusive Time w.r.t. Wall Time*|Time|time_s|exc_time_s", "s", \
      "Time w.r.t. Wall Time, without nested loops") \
    X(max_time_s, FLOAT, \
      "Max Time Over Threads*|Max Exclusive Time Over Threads*|time_s_max|exc_time_s_max", "s", \
      "Longest time that one thread spent in the loop") \
    X(nb_threads, INT, "Nb Threads*", "", \
      "Threads, over all processes, with a sample in the loop") \
    X(gflops, FLOAT, "GFLOPS*", "GFLOP/s", \
      "Floating-point operations of all threads over time_s") \
    X(vec_ratio_pct, FLOAT, "Vectorization Ratio|Vect. Ratio", "%", \
      "Vector instructions among those that could be vector") \
    X(vec_length_pct, FLOAT, "Vector Length Use|Vectorization Efficiency", "%", \
      "Mean share of the widest register that those instructions use") \
    X(speedup_no_scalar_int, FLOAT, "Speedup If No Scalar Integer|Speedup If Clean", "", \
      "Modelled speed-up of the loop without scalar integer work") \
    X(speedup_fp_vec, FLOAT, "Speedup If FP Vectorized|Speedup if FP arith vectorized", "", \
      "Modelled speed-up with floating-point arithmetic vectorised") \
    X(speedup_full_vec, FLOAT, "Speedup If Fully Vectorized", "", \
      "Modelled speed-up with loads and stores vectorised too") \
    X(speedup_balanced, FLOAT, "Speedup If Perfect Load Balancing*", "", \
      "Longest thread's time over the mean; 0 where the mean rounds to 0") \
    X(stride_0, FLOAT, "Stride 0", "", "Memory streams at a fixed address") \
    X(stride_1, FLOAT, "Stride 1", "", "Contiguous memory streams") \
    X(stride_n, FLOAT, "Stride n", "", "Memory streams with another constant step") \
    X(stride_unknown, FLOAT, "Stride Unknown", "", "Memory streams with an undetermined step") \
    X(stride_indirect, FLOAT, "Stride Indirect", "", "Indexed memory streams") \
    X(reported_efficiency, FLOAT, "Efficiency", "", \
      "Efficiency as ONE View printed it, placeholders included") \
    X(reported_potential_pct, FLOAT, "Potential Speed-Up", "%", \
      "Potential Speed-Up as ONE View printed it, placeholders included") \
    X(inclusive_coverage_pct, FLOAT, "Inclusive Coverage*|inc_time_p", "%", \
      "Coverage with nested loops") \
    X(inclusive_time_s, FLOAT, "Inclusive Time w.r.t. Wall Time*|inc_time_s", "s", \
      "Time w.r.t. Wall Time with nested loops") \
    X(inclusive_max_time_s, FLOAT, "Max Inclusive Time Over Threads*|inc_time_s_max", "s", \
      "Longest time that one thread spent in the loop and in nested loops") \
    X(min_time_s, FLOAT, "time_s_min|exc_time_s_min", "s", \
      "Shortest time that one thread spent in the loop") \
    X(mean_time_s, FLOAT, "time_s_avg|exc_time_s_avg", "s", \
      "Mean time over the threads that ran the loop") \
    X(max_time_pct, FLOAT, "Max Thread Time / Walltime*", "%", \
      "max_time_s as a share of the run's wall time") \
    X(array_access_pct, FLOAT, "Array Access Efficiency", "%", \
      "ONE View's score for the regularity of the memory streams") \
    X(paths, FLOAT, "Number of paths", "", "Control-flow paths through the loop's body") \
    X(speedup_fp_only, FLOAT, "Speedup If FP Only", "", \
      "Modelled speed-up with nothing but floating-point arithmetic") \
    X(cycles, FLOAT, "CQA cycles", "cycles", "Modelled cost of an iteration, with data in L1") \
    X(cycles_no_scalar_int, FLOAT, "CQA cycles if no scalar integer|CQA cycles if clean", \
      "cycles", "That cost without scalar integer work") \
    X(cycles_fp_vec, FLOAT, "CQA cycles if FP arith vectorized", "cycles", \
      "That cost with floating-point arithmetic vectorised") \
    X(cycles_full_vec, FLOAT, "CQA cycles if fully vectorized", "cycles", \
      "That cost with loads and stores vectorised too") \
    X(cycles_fp_only, FLOAT, "CQA cycles if FP only", "cycles", \
      "That cost with nothing but floating-point arithmetic") \
    X(issues, INT, "", "", \
      "What the optimizer says blocks the loop, a bit for each issue; -1 if it did not look", \
      .since = 2) \
    X(function_time_s, FLOAT, "", "s", "Time of its whole function", \
      .since = 3)
/* clang-format on */

#endif
