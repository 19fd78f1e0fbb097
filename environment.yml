# conda env create -f environment.yml && conda activate mrkit && mrkit lab
name: mrkit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.14
  - alembic >=1.7,<2
  - cloudpickle >=3,<4
  - jinja2 >=3.1,<4
  - jupyterlab >=4.2,<5
  - nbgrader >=0.9.5,<0.10
  - pandas >=2.2,<4
  - psutil >=6,<8
  - toolz >=1,<2
  - tqdm >=4.66,<5
  # For the tests.
  - hatchling >=1.27,<2
  - hypothesis >=6.100,<7
  - pytest >=8,<10
  - pytest-xdist >=3.6,<4
  - pip
  - pip:
      # conda-forge has neither mrjob nor mrkit.
      - mrjob>=0.7.4,<0.8
      - playwright>=1.45,<2
      - -e .
