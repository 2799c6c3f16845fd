site_name: unriddle
site_dir: build/site
use_directory_urls: false  # so that the pages open from disk too
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
exclude_docs: |
  *.py
  __pycache__/
not_in_nav: /repository/
hooks: [docs/site_hooks.py]

theme:
  name: material
  font: false  # the default fonts come from the network
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}

markdown_extensions:
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
      # The anchors that code hosts make
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            extensions: ["docs/site_hooks.py:TidyReference"]
            filters: public
            heading_level: 2
            inherited_members: true
            line_length: 88
            members_order: __all__
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - index.md
  - Tutorials:
      - tutorials/first-model.md
      - tutorials/infeasible.md
      - tutorials/contest-bug.md
      - tutorials/one-puzzle.md
  - Guides:
      - Optimisation:
          - guides/optimize.md
          - guides/infeasible.md
          - guides/conditions.md
          - guides/editing.md
          - guides/audit.md
          - guides/adapters.md
          - guides/linear.md
      - Puzzles:
          - guides/usage.md
          - guides/explain.md
          - guides/explore.md
          - guides/census.md
      - Finding bugs:
          - guides/check.md
          - guides/stress.md
      - Search:
          - guides/search.md
          - guides/frontier.md
          - guides/cycles.md
          - guides/dominators.md
  - Reference:
      - reference/commands.md
      - reference/library.md
      - reference/model-files.md
      - reference/input.md
      - Puzzles:
          - reference/puzzles/factory.md
          - reference/puzzles/octopus.md
          - reference/puzzles/marbles.md
          - reference/puzzles/bricks.md
          - reference/puzzles/memory.md
      - reference/performance.md
      - reference/optimiser-speed.md
      - reference/glossary.md
  - Explanation:
      - explanation/exact.md
      - explanation/floats.md
      - explanation/method.md
      - explanation/lattice.md
      - explanation/octopus.md
      - explanation/marbles.md
      - explanation/architecture.md
