/* What ONE View measures or models for a whole run. This one list drives the reader and the columns
 * of /metrics: a new metric is a new row here. A name is ONE View's key, in lower case.
 *
 * X(name, type, keys, units, description), as in measures.h. The keys are separated by '|': those
 * of global_metrics, then the labels of index.html. Where a label heads a group of two rows, it
 * names the speed-up, and the count of loops is the next metric of this list. */
#ifndef LF_MODEL_METRICS_H
#define LF_MODEL_METRICS_H

/* clang-format off */
#define LF_RUN_METRICS(X) \
    X(loops_time, FLOAT, "loops_time|Time in loops (%)|Time in analyzed loops (%)", "%", \
      "Coverage of the analysed loops") \
    X(innerloops_time, FLOAT, \
      "innerloops_time|Time in innermost loops (%)|Time in analyzed innermost loops (%)", "%", \
      "Coverage of the analysed innermost and single loops") \
    X(user_time, FLOAT, "user_time|Time in user code (%)", "%", \
      "Coverage of the executable and of the libraries chosen for analysis") \
    X(compilation_options, FLOAT, "compilation_options|Compilation Options Score (%)", "%", \
      "ONE View's score for the compiler flags") \
    X(array_access_efficiency, FLOAT, "array_access_efficiency|Array Access Efficiency (%)", "%", \
      "ONE View's score for the regularity of the memory streams") \
    X(flow_complexity, FLOAT, "flow_complexity|Flow Complexity|Perfect Flow Complexity", "", \
      "Modelled speed-up with one path through each loop") \
    X(speedup_if_perfect_mpi_omp_pthread, FLOAT, \
      "speedup_if_perfect_MPI_OMP_PTHREAD|Perfect OpenMP + MPI|Perfect OpenMP + MPI + Pthread|" \
      "Perfect OpenMP/MPI/Pthread/TBB", "", \
      "Speed-up with no time in the parallel runtimes") \
    X(speedup_if_perfect_mpi_omp_pthread_load_distribution, FLOAT, \
      "speedup_if_perfect_MPI_OMP_PTHREAD_LOAD_DISTRIBUTION|" \
      "Perfect OpenMP + MPI + Perfect Load Distribution|" \
      "Perfect OpenMP + MPI + Pthread + Perfect Load Distribution|" \
      "Perfect OpenMP/MPI/Pthread/TBB + Perfect Load Distribution", "", \
      "That speed-up with the work spread evenly too, over workers and helper threads alike") \
    X(speedup_if_clean, FLOAT, "speedup_if_clean|No Scalar Integer|Clean", "", \
      "Modelled speed-up without scalar integer work") \
    X(nb_loops_80_if_clean, FLOAT, "nb_loops_80_if_clean", "", \
      "Loops that give 80% of speedup_if_clean") \
    X(speedup_if_fp_vect, FLOAT, "speedup_if_fp_vect|FP Vectorised", "", \
      "Modelled speed-up with floating-point arithmetic vectorised") \
    X(nb_loops_80_if_fp_vect, FLOAT, "nb_loops_80_if_fp_vect", "", \
      "Loops that give 80% of speedup_if_fp_vect") \
    X(speedup_if_fully_vectorised, FLOAT, "speedup_if_fully_vectorised|Fully Vectorised", "", \
      "Modelled speed-up with loads and stores vectorised too") \
    X(nb_loops_80_if_fully_vect, FLOAT, "nb_loops_80_if_fully_vect", "", \
      "Loops that give 80% of speedup_if_fully_vectorised") \
    X(speedup_if_fp_only, FLOAT, "speedup_if_FP_only|FP Arithmetic Only|Only FP Arithmetic", "", \
      "Modelled speed-up with nothing but floating-point arithmetic") \
    X(nb_loops_80_if_fp_only, FLOAT, "nb_loops_80_if_FP_only", "", \
      "Loops that give 80% of speedup_if_fp_only") \
    X(speedup_if_l1, FLOAT, "speedup_if_L1|Data In L1 Cache", "", \
      "Speed-up with all data in the first cache") \
    X(nb_loops_80_if_l1, FLOAT, "nb_loops_80_if_L1", "", "Loops that give 80% of speedup_if_l1") \
    X(average_active_time, FLOAT, "average_active_time|Average Active Time (s)", "s", \
      "Mean active time of the threads, helpers included") \
    X(activity_ratio, FLOAT, "activity_ratio|Activity Ratio (%)", "%", \
      "Share of their lives for which the threads were active") \
    X(average_active_threads_count, FLOAT, \
      "average_active_threads_count|Average number of active threads", "", \
      "Active time of all threads over Total Time") \
    X(affinity_stability, FLOAT, "affinity_stability|Affinity Stability (%)", "%", \
      "Share of a thread's life on its most used processor") \
    X(iterations_count, FLOAT, "iterations_count|Iterations Count|Perfect Iterations Count", "", \
      "Modelled speed-up with long enough loops") \
    X(gflops, FLOAT, "GFlops", "GFLOP/s", "Floating-point rate") \
    X(total_energy, FLOAT, "total_energy", "kJ", "Energy used") \
    X(total_power, FLOAT, "total_power", "W", "Mean power")
/* clang-format on */

/* LF_METRIC_loops_time and so on: positions in the list. */
#define LF_METRIC_POSITION(name, ...) LF_METRIC_##name,
enum { LF_RUN_METRICS(LF_METRIC_POSITION) LF_METRIC_COUNT };

#endif
