/* What ONE View measures for an assembly loop. This one list drives header recognition, the columns
 * of /observations and the store's manual: a new column is a new row here.
 *
 * X(name, type, headers, units, description); the headers are separated by '|'. */
#ifndef LF_MODEL_MEASURES_H
#define LF_MODEL_MEASURES_H

/* clang-format off */
#define LF_MEASURES(X) \
    X(coverage_pct, FLOAT, "Coverage", "%", \
      "Share of all samples of all threads, without nested loops") \
    X(time_s, FLOAT, "Time w.r.t. Wall Time", "s", \
      "Time w.r.t. Wall Time, without nested loops") \
    X(max_time_s, FLOAT, "Max Time Over Threads", "s", \
      "Longest time that one thread spent in the loop") \
    X(nb_threads, INT, "Nb Threads", "", \
      "Threads, over all processes, with a sample in the loop") \
    X(gflops, FLOAT, "GFLOPS", "GFLOP/s", \
      "Floating-point operations of all threads over time_s") \
    X(vec_ratio_pct, FLOAT, "Vectorization Ratio", "%", \
      "Vector instructions among those that could be vector") \
    X(vec_length_pct, FLOAT, "Vector Length Use", "%", \
      "Mean share of the widest register that those instructions use") \
    X(speedup_no_scalar_int, FLOAT, "Speedup If No Scalar Integer", "", \
      "Modelled speed-up of the loop without scalar integer work") \
    X(speedup_fp_vec, FLOAT, "Speedup If FP Vectorized", "", \
      "Modelled speed-up with floating-point arithmetic vectorised") \
    X(speedup_full_vec, FLOAT, "Speedup If Fully Vectorized", "", \
      "Modelled speed-up with loads and stores vectorised too") \
    X(speedup_balanced, FLOAT, "Speedup If Perfect Load Balancing", "", \
      "Longest thread's time over the mean; 0 where the mean rounds to 0") \
    X(stride_0, FLOAT, "Stride 0", "", "Memory streams at a fixed address") \
    X(stride_1, FLOAT, "Stride 1", "", "Contiguous memory streams") \
    X(stride_n, FLOAT, "Stride n", "", "Memory streams with another constant step") \
    X(stride_unknown, FLOAT, "Stride Unknown", "", "Memory streams with an undetermined step") \
    X(stride_indirect, FLOAT, "Stride Indirect", "", "Indexed memory streams") \
    X(reported_efficiency, FLOAT, "Efficiency", "", \
      "Efficiency as ONE View printed it, placeholders included") \
    X(reported_potential_pct, FLOAT, "Potential Speed-Up", "%", \
      "Potential Speed-Up as ONE View printed it, placeholders included")
/* clang-format on */

#endif
