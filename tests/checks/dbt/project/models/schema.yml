models:
  - name: customers
    columns:
      - {name: customer_id, data_tests: [unique]}
  - name: invoices
    config:
      meta: {tieout: {ignore: [loaded_at]}}
  - name: order_counts
    config: {contract: {enforced: true}}
    columns:
      - {name: customer_id, data_type: int, constraints: [{type: primary_key}]}
      - {name: orders, data_type: bigint}
