# From the clone:  micromamba create -f environment.yml && micromamba activate motorskill
name: motorskill
channels:
  - conda-forge
dependencies:
  - python=3.12
  - jupyterlab
  - papermill
  - numpy
  - scipy
  - pandas
  - xarray
  - scikit-learn
  - statsmodels
  - matplotlib-base
  - seaborn
  - pip
  - pip:
      # This adds what pyproject.toml lists beyond the above: opencv-python, mediapipe, pylsl, pyxdf
      # and the small libraries, with those for the tests.
      - --editable .[dask,test]
