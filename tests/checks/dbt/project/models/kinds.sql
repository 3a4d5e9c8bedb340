{{ config(materialized='view') }}
select 'x' as kind from {{ ref('customers') }}
