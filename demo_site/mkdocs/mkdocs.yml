site_name: The Nowhere Harbour Gazette
site_url: !ENV SITE_URL
copyright: A fictional newspaper. None of this happened.

theme:
  name: material
  font: false
  icon:
    logo: material/newspaper-variant-outline
  palette:
    primary: white
extra_css: [gazette.css]

plugins:
  - blog:
      blog_dir: .
      post_url_format: "{slug}"
      archive: false
      categories_name: Sections
      post_readtime: false
      draft_if_future_date: true
  - tags
  - news-sitemap:
      timezone: Europe/Lisbon
      keep_out:
        tags: [Sponsored]
      images: true
      stylesheet: true
      structured_data: true
