"""A recipe for Spack 1.0 or later. Untested: it has not been run under Spack."""

from spack.package import conflicts, depends_on, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Loopfold(CMakePackage):
    """Folds MAQAO ONE View loop profiles into one HDF5 store."""

    # No download: `spack dev-build` builds the checkout that it is run in.
    version("develop")

    variant("isal", default=True, description="Faster checksums and compression")
    variant("libarchive", default=True, description="Read zip and tar archives")

    depends_on("c", type="build")
    depends_on("cxx", type="build")  # for the demangler in its runtime library
    depends_on("cmake@3.18:", type="build")
    depends_on("mpi")
    depends_on("hdf5@1.10.8: +mpi +hl")
    conflicts("^hdf5@1.12.0", msg="it lacks H5Pset_file_locking")
    depends_on("cjson")
    depends_on("xxhash@0.8:")
    depends_on("zlib-api")
    depends_on("isa-l", when="+isal")
    depends_on("libarchive@3.3.3:", when="+libarchive")

    def cmake_args(self) -> "list[str]":  # quoted, as Spack runs on Python 3.6
        return [
            self.define("BUILD_TESTING", False),
            self.define("MPI_C_COMPILER", self.spec["mpi"].mpicc),
            self.define("HDF5_ROOT", self.spec["hdf5"].prefix),
            self.define_from_variant("LOOPFOLD_ISAL", "isal"),
            self.define_from_variant("LOOPFOLD_LIBARCHIVE", "libarchive"),
        ]
