shop:
  target: "{{ env_var('SHOP_TARGET', 'branch') }}"
  outputs:
    production: &server
      type: postgres
      host: 127.0.0.1
      port: "{{ env_var('SHOP_PORT') | as_number }}"
      user: tieout
      password: "{{ env_var('DBT_ENV_SECRET_PASSWORD') }}"
      dbname: tieout
      schema: dbt_production
    branch:
      <<: *server
      schema: dbt_branch
