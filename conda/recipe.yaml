# scripts/build-conda builds this with rattler-build. variants.yaml chooses the LLVM.
package:
  name: lanewise
  version: 1.2.0

source:
  path: ..

build:
  number: 0
  skip: not (linux and x86_64)
  script: build.sh

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake >=3.22
    - ninja
    - pkg-config
  host:
    - clangdev ${{ llvm }}.*
    - lld ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
    - json-c
    - libhwloc
    - ocl-icd
    - opencl-headers
    - sleef
    - spirv-headers
    - xxhash
    - zlib
    - zstd
  run:
    - ${{ pin_compatible("libclang-cpp", upper_bound="x.x") }}

tests:
  - script:
      - lanewise selftest

about:
  homepage: "@ADDRESS@/"
  summary: OpenCL driver for x86-64 CPUs
  license: MIT AND Apache-2.0 WITH LLVM-exception AND BSD-2-Clause AND BSD-3-Clause
  license_file:
    - LICENSE
    - borrowed/licenses/
