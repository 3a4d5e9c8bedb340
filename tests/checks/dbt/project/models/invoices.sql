{{ config(materialized='incremental', unique_key='id') }}
select id, gross, clock_timestamp() as loaded_at from {{ ref('priced') }}
