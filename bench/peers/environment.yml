# The peers, in versions that work together. Only `deno task bench` installs them.
name: parselab-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pytorch=2.5.1=cpu_mkl*
  - numpy=1.26
  - pip
  - pip:
      - benepar==0.2.0
      - supar==1.1.4
      - transformers==4.30.2
      - protobuf==3.20.3
      - spacy==3.7.5
      - stanza==1.8.2
      - accelerate==0.20.3
      # Named again, so that pip cannot swap them for other builds.
      - numpy==1.26.4
      - torch==2.5.1
