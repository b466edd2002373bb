# The ranges of pyproject.toml; tests/packaging keeps the two in step.
name: multiclass-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - click>=8.2,<9
  - filelock>=3.16,<5
  - ipywidgets>=8.1,<9
  - jinja2>=3.1,<4
  - jupyterlab>=4.4,<5
  - jupytext>=1.17,<2
  - latex2mathml>=3.77,<4
  - linkify-it-py>=2,<3
  - markdown-it-py>=3,<5
  - matplotlib-base>=3.10,<4
  - mdit-py-plugins>=0.4,<1
  - nbgrader>=0.9.5,<0.10
  - nh3>=0.3,<0.4
  - numpy>=2.2,<3
  - openpyxl>=3.1,<4
  - pandas>=2.2,<4
  - platformdirs>=4,<5
  - psutil>=6,<8
  - python-dateutil>=2.9,<5
  - requests>=2.32,<3
  - rich>=14,<16
  - scikit-learn>=1.8,<1.10
  - scipy>=1.15,<2
  - six>=1.16,<2
  - sqlalchemy>=2,<3
  - pip
  - pip:
      # The course, and with it nnetsauce: conda-forge's build is older than lesson 06 needs.
      - -e .
