"""A made-up system for `doctor` and `devices`: a root with .icd files for Lanewise and for stand-in drivers."""

import shutil

from tools import Tool


class System(Tool):
    def __init__(self, build_dir, root):
        super().__init__(build_dir)
        self.root = root
        self.vendors = root / "etc/OpenCL/vendors"
        self.vendors.mkdir(parents=True)
        self.ours = self.vendors / "lanewise.icd"
        self.our_line = (build_dir / "vendors/lanewise.icd").read_bytes()
        self.ours.write_bytes(self.our_line)
        self.ours.chmod(0o644)
        steering = "OCL_", "OPENCL_", "CONDA_", "MAMBA_", "POCL_", "CL_"
        inherited = {k: v for k, v in self.env.items() if not k.startswith(steering)}
        self.env = inherited | {
            "OCL_ICD_VENDORS": str(self.vendors),
            "LANEWISE_CONFIG": str(root / "lanewise.conf"),
            "LANEWISE_RECORD": str(root / "record"),
            "LANEWISE_CACHE_DIR": str(root / "cache"),
        }

    def add_driver(self, behaviour, ending=b"\n"):
        """See stand_in_driver.c for the words that `behaviour` may hold."""
        library = self.root / f"lib{behaviour}.so"
        shutil.copy(self.build_dir / "tests/bin/libstand_in_driver.so", library)
        icd = self.vendors / f"{behaviour}.icd"
        icd.write_bytes(bytes(library) + ending)
        icd.chmod(0o644)
        return icd
