# The peers that start from raw text, and ONNX Runtime. Only `deno task bench` installs them.
name: parselab-pipelines
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pytorch=2.10.0=cpu_mkl*
  - spacy=3.8.11
  # spaCy imports click without asking for it, and its transformer fails with srsly 2.5.3.
  - click
  - srsly=2.5.1
  - spacy-model-en_core_web_sm=3.8.0
  - spacy-model-en_core_web_trf=3.8.0
  - onnxruntime=1.26.0
  - pip
  - pip:
      - ufal.udpipe==1.4.0.1
      - pysbd==0.3.4
