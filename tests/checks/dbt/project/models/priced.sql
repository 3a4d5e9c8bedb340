{{ config(materialized='ephemeral') }}
select id, customer_id, {{ gross('net') }} as gross from {{ ref('orders') }}
