# The manual's site. tools/site.sh builds it.
site_name: Ocellus
docs_dir: ../../docs
site_dir: ../../out/site
use_directory_urls: false
hooks: [reference.py]
validation: {omitted_files: warn, unrecognized_links: warn, anchors: warn}

theme:
  name: material
  font: false
  features: [navigation.tabs, navigation.sections, content.code.copy, search.highlight]
markdown_extensions: [tables, pymdownx.superfences, {toc: {permalink: true}}]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            force_inspection: true # the options are added to the docstrings on import
            show_root_heading: true
            show_source: false
            show_bases: false
            filters: ["!^_", "!^[A-Z]+$"]
            docstring_section_style: list
            docstring_options: {warnings: false}
            extensions: [option_sections.py]

nav:
  - Start: [index.md, installing.md, upgrading.md, devices.md, performance.md]
  - Guides:
      - guides/README.md
      - guides/segment-photos.md
      - guides/map-from-a-depth-camera.md
      - guides/map-from-a-stereo-pair.md
      - guides/map-from-a-lidar.md
      - guides/scan-documents.md
      - guides/trace-a-drawing.md
      - guides/clean-and-align-scans.md
      - guides/measure-a-volume.md
      - guides/blend-in-hugin.md
      - guides/link-from-cmake.md
      - guides/run-in-ci.md
      - guides/use-many-machines.md
  - Manual:
      - Using it: [command-line.md, python.md, linking.md, examples.md]
      - Files: [files.md, cameras.md, cloud-files.md, bags.md]
      - Pictures:
          [superpixels.md, polylines.md, drawings.md, rectangles.md, distance.md, seams.md, hugin.md]
      - Depth: [stereo.md, planes.md, freespace.md, lidar.md, maps.md]
      - Clouds and volumes: [octree.md, clouds.md, volumes.md]
  - Reference: [reference/commands.md, reference/python.md, reference/cpp.md]
  - Internals:
      - architecture.md
      - glossary.md
      - testing.md
      - driver-faults.md
      - Methods:
          - methods/README.md
          - methods/superpixels.md
          - methods/planes.md
          - methods/stereo.md
          - methods/freespace.md
          - methods/lidar.md
          - methods/polylines.md
          - methods/drawings.md
          - methods/rectangles.md
          - methods/octree.md
          - methods/clouds.md
          - methods/distance.md
          - methods/volume-distances.md
          - methods/supervoxels.md
          - methods/seams.md
