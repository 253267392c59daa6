# A model of the user's own, with imputation, on the UCI myocardial infarction complications data
# (Golovenkin and others). The candidates are what is known at admission.
casemix_encounters: mi_complications.csv.gz
casemix_columns:
  encounters:
    encounter_id: ID
    age_years: AGE
    died_in_hospital: LET_IS
casemix_values:
  encounters:
    sex: {0: female, 1: male}
    died_in_hospital: {0: false, "*": true}
casemix_passthrough: &findings [
  INF_ANAM, STENOK_AN, FK_STENOK, IBS_POST, IBS_NASL, GB, SIM_GIPERT, DLIT_AG, ZSN_A, nr_11, nr_01, nr_02, nr_03,
  nr_04, nr_07, nr_08, np_01, np_04, np_05, np_07, np_08, np_09, np_10, endocr_01, endocr_02, endocr_03, zab_leg_01,
  zab_leg_02, zab_leg_03, zab_leg_04, zab_leg_06, S_AD_KBRIG, D_AD_KBRIG, S_AD_ORIT, D_AD_ORIT, O_L_POST, K_SH_POST,
  MP_TP_POST, SVT_POST, GT_POST, FIB_G_POST, ant_im, lat_im, inf_im, post_im, IM_PG_P, ritm_ecg_p_01, ritm_ecg_p_02,
  ritm_ecg_p_04, ritm_ecg_p_06, ritm_ecg_p_07, ritm_ecg_p_08, n_r_ecg_p_01, n_r_ecg_p_02, n_r_ecg_p_03,
  n_r_ecg_p_04, n_r_ecg_p_05, n_r_ecg_p_06, n_r_ecg_p_08, n_r_ecg_p_09, n_r_ecg_p_10, n_p_ecg_p_01, n_p_ecg_p_03,
  n_p_ecg_p_04, n_p_ecg_p_05, n_p_ecg_p_06, n_p_ecg_p_07, n_p_ecg_p_08, n_p_ecg_p_09, n_p_ecg_p_10, n_p_ecg_p_11,
  n_p_ecg_p_12, fibr_ter_01, fibr_ter_02, fibr_ter_03, fibr_ter_05, fibr_ter_06, fibr_ter_07, fibr_ter_08, GIPO_K,
  K_BLOOD, GIPER_NA, NA_BLOOD, ALT_BLOOD, AST_BLOOD, KFK_BLOOD, L_BLOOD, ROE, TIME_B_S
]
casemix_models:
  kp_inpatient: {enabled: false}
  pooled_inpatient: {enabled: false}
  infarction_death:
    outcome: died_in_hospital
    terms: [age_years, sex, number: *findings]
    selection: information_gain
    imputation: chained
    scale: true
    validation: k_fold
  infarction_death_mean_filled:
    extends: infarction_death
    imputation: mean
